"""Adds the optional Rust engine to the build. The package's metadata is in setup.cfg."""

import os
import shutil
import sys
import sysconfig

from setuptools import setup
from setuptools_rust import RustExtension

wanted = os.environ.get("SCRAPY_TEMPLATES_ENGINE", "").strip().lower()
has_stable_abi = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
can_build = has_stable_abi and shutil.which(os.environ.get("CARGO", "cargo"))

if wanted == "rust" or (can_build and wanted != "python"):
    is_optional = wanted != "rust"
    if is_optional:
        # By default, cargo waits for minutes on a registry that does not answer.
        os.environ.setdefault("CARGO_HTTP_TIMEOUT", "10")
        os.environ.setdefault("CARGO_NET_RETRY", "1")
    module = "scrapy_templates.template.engine.rust._native"
    # Without debug=False, an editable install would get an unoptimised build.
    engine = RustExtension(module, "rust/Cargo.toml", optional=is_optional, debug=False)
    setup(rust_extensions=[engine], options={"bdist_wheel": {"py_limited_api": "cp310"}})
else:
    setup()
