"""The blocking client and handles. All but `driver.py` are generated from `_async`."""
