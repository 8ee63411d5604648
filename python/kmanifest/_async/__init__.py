"""The asyncio client and handles. `cargo xtask generate` makes `_sync` of all but `driver.py`."""
