"""Runs a KCL program with `kcl-lib`."""

from __future__ import annotations

import hashlib
import importlib
import os
import sys
from pathlib import Path
from typing import Any

_SWITCHES = ("strict_range_check", "disable_none", "sort_keys", "show_hidden")


def run(task: dict[str, Any]) -> dict[str, Any]:
    kcl = importlib.import_module("kcl_lib.api")
    if "fetch" in task:
        return _fetch(kcl, task["fetch"], Path(task["downloads"]))
    program, config = task["program"], dict(task["config"])
    settings, config["debug"] = config.pop("settings"), int(config["debug"])
    arguments = kcl.ExecProgramArgs(
        k_filename_list=program["files"],
        k_code_list=[] if program["code"] is None else [program["code"]],
        external_pkgs=[{"pkg_name": name, "pkg_path": path} for name, path in program["packages"].items()],
        **config,
    )
    try:
        if settings:
            _add_settings(kcl, arguments, settings)
        arguments.args.extend(kcl.Argument(name=name, value=value) for name, value in task["options"])
        result = kcl.API().exec_program(arguments)
    except Exception as error:
        # It has no class of its own for a program that does not compile.
        return {"error": str(error)}
    sys.stderr.write(result.log_message)
    return {"error": result.err_message} if result.err_message else {"output": result.json_result}


def _fetch(kcl: Any, module: str, downloads: Path) -> dict[str, Any]:
    # KCL's own cache tells packages apart only by name and tag.
    folder = downloads / hashlib.sha256(module.encode()).hexdigest()
    folder.mkdir(exist_ok=True)
    (folder / "kcl.mod").write_text(module, "utf-8")
    os.environ["KCL_PKG_PATH"] = str(folder / "packages")
    try:
        fetched = kcl.API().update_dependencies(kcl.UpdateDependenciesArgs(manifest_path=str(folder)))
    except Exception as error:
        return {"error": str(error)}
    return {"packages": {it.pkg_name: it.pkg_path for it in fetched.external_pkgs}}


def _add_settings(kcl: Any, arguments: Any, files: list[str]) -> None:
    loaded = kcl.API().load_settings_files(kcl.LoadSettingsFilesArgs(work_dir=os.getcwd(), files=files))
    arguments.args.extend(kcl.Argument(name=option.key, value=option.value) for option in loaded.kcl_options)
    arguments.overrides.extend(loaded.kcl_cli_configs.overrides)
    arguments.path_selector.extend(loaded.kcl_cli_configs.path_selector)
    for switch in _SWITCHES:
        if getattr(loaded.kcl_cli_configs, switch):
            setattr(arguments, switch, True)
