"""Installs the package as users do, with and without Rust, and crawls from outside the checkout.

The build tools and the dependencies are this environment's, and the crates come from cargo's cache.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import zipfile
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import pytest

from scrapy_templates.template import engine
from tests.support.processes import ROOT, write_files
from tests.support.server import Site

pytestmark = pytest.mark.slow

BUILD_FILES = ["LICENSE", "MANIFEST.in", "README.md", "pyproject.toml", "setup.cfg", "setup.py"]
NO_CARGO = {"CARGO": "no-such-cargo"}
SPIDER = """
    import scrapy
    import scrapy_templates

    class Shop(scrapy.Spider):
        name = "shop"
        custom_settings = {"ADDONS": {"scrapy_templates.Addon": 500}}
        TEMPLATE = "<li><b>${name}</b> costs ${price|int}</li>"

        def __init__(self, url):
            super().__init__(start_urls=[url])
            print(scrapy_templates.__file__)
"""


def require(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"it needs {what}")


def major_version(distribution):
    try:
        return int(version(distribution).split(".")[0])
    except PackageNotFoundError:
        return -1


def run(*command, cwd, env=None, check=True):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYTHONPATH", "SCRAPY_TEMPLATES_ENGINE") and not name.startswith("GIT_")
    }
    process = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**inherited, "no_proxy": "*", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=900,
    )
    assert process.returncode == 0 or not check, process.stdout + process.stderr
    return process


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of what a build reads, as it is now in the checkout."""
    require(shutil.which("git"), "git")
    require(major_version("setuptools") >= 77, "setuptools 77")
    require(min(map(major_version, ["setuptools-rust", "build", "pip"])) >= 0, "pip and the dev extra")
    folder = tmp_path_factory.mktemp("repository")
    built = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd", "target")
    for name in ("scrapy_templates", "rust"):
        shutil.copytree(ROOT / name, folder / name, ignore=built)
    for name in BUILD_FILES:
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@site.example", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "--force", "."], ["commit", "-m", "Add everything"]):
        run(*git, *command, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def with_cargo(tmp_path_factory):
    """The environment of a build that succeeds. It does not optimise, which is much quicker."""
    require(shutil.which("cargo") and engine.has_rust, "cargo and the Rust engine")
    # A build may ask for the crates of other platforms too, which the cache need not have yet.
    require(run("cargo", "fetch", cwd=ROOT / "rust", check=False).returncode == 0, "the engine's crates")
    return {
        "CARGO_NET_OFFLINE": "true",
        "CARGO_PROFILE_DEV_DEBUG": "false",
        "CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("target")),
        "SETUPTOOLS_RUST_CARGO_PROFILE": "dev",
    }


@pytest.fixture(params=["refuses", "never answers"])
def with_no_registry(request, tmp_path):
    """The environment of a cargo that has no crates, and whose registry is a useless port on loopback."""
    require(shutil.which("cargo"), "cargo")
    with socket.socket() as registry:
        registry.bind(("127.0.0.1", 0))
        if request.param == "never answers":
            registry.listen()
        config = f"""
            [source.crates-io]
            replace-with = "unreachable"
            [source.unreachable]
            registry = "sparse+http://127.0.0.1:{registry.getsockname()[1]}/"
        """
        write_files(tmp_path, {"cargo/config.toml": config})
        yield {"CARGO_HOME": str(tmp_path / "cargo"), "CARGO_NET_OFFLINE": "false"}


def build_distributions(repository, folder, env):
    """Build an sdist, and from that a wheel."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository, cwd=folder, env=env)
    (sdist,), (wheel,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
    return sdist, wheel


def install(requirement, folder, env=None, check=True):
    flags = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--no-compile", "--verbose"]
    pip = [sys.executable, "-m", "pip", "install", *flags, "--target", folder / "installed", requirement]
    return run(*pip, cwd=folder, env=env, check=check)


def engine_of_a_crawl(folder):
    """Crawl with what was installed in the folder, check the items, and return the engine that it logs."""
    write_files(folder, {"spider.py": SPIDER})
    with Site({"/": "<ul><li><b>Thé</b> costs 4</li><li><b>Jam</b> costs 7</li></ul>"}) as site:
        command = ["scrapy", "runspider", "spider.py", "-a", f"url={site.url()}", "-O", "items.json"]
        process = run(sys.executable, "-m", *command, cwd=folder, env={"PYTHONPATH": f"{folder}/installed"})
    assert Path(process.stdout.strip()).is_relative_to(folder / "installed")
    items = json.loads((folder / "items.json").read_bytes())
    assert items == [{"name": "Thé", "price": 4}, {"name": "Jam", "price": 7}]
    return process.stderr.split("Template engine: ")[1].split()[0]


def test_a_wheel_built_with_cargo_has_the_rust_engine_for_every_python(repository, with_cargo, tmp_path):
    _, wheel = build_distributions(repository, tmp_path, with_cargo)
    assert "-cp310-abi3-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if ".cpython-" in name]
    install(wheel, tmp_path, NO_CARGO)
    assert engine_of_a_crawl(tmp_path) == "rust"


def test_a_wheel_built_without_cargo_is_pure_python(repository, tmp_path):
    sdist, wheel = build_distributions(repository, tmp_path, NO_CARGO)
    assert wheel.name.endswith("-py3-none-any.whl")
    with tarfile.open(sdist) as archive:
        in_sdist = {name.partition("/")[2] for name in archive.getnames()}
    sources = {file.relative_to(repository).as_posix() for file in repository.glob("rust/src/**/*.rs")}
    assert {"rust/Cargo.toml", "rust/src/lib.rs", *sources} <= in_sdist
    with zipfile.ZipFile(wheel) as archive:
        assert "scrapy_templates/picker/static/index.html" in archive.namelist()
    install(wheel, tmp_path)
    assert engine_of_a_crawl(tmp_path) == "python"


def test_a_git_url_with_cargo(repository, with_cargo, tmp_path):
    install(f"git+{repository.as_uri()}", tmp_path, with_cargo)
    assert engine_of_a_crawl(tmp_path) == "rust"


def test_a_git_url_without_cargo(repository, tmp_path):
    install(f"git+{repository.as_uri()}", tmp_path, NO_CARGO)
    assert engine_of_a_crawl(tmp_path) == "python"


def test_a_git_url_with_a_cargo_that_cannot_reach_its_registry(repository, with_no_registry, tmp_path):
    process = install(f"git+{repository.as_uri()}", tmp_path, with_no_registry)
    assert "127.0.0.1" in process.stdout + process.stderr
    assert engine_of_a_crawl(tmp_path) == "python"


def test_an_install_fails_if_it_is_told_to_build_the_engine_and_cannot(repository, tmp_path):
    env = {**NO_CARGO, "SCRAPY_TEMPLATES_ENGINE": "rust"}
    process = install(f"git+{repository.as_uri()}", tmp_path, env, check=False)
    assert process.returncode != 0
    assert "no-such-cargo" in process.stderr or "Rust compiler" in process.stderr
