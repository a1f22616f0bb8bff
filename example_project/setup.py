"""What scrapyd-deploy packs into the egg."""

from setuptools import find_packages, setup

setup(
    name="example",
    version="1.0",
    packages=find_packages(include=["example", "example.*"]),
    # Without this, the egg has no templates, frames, plugins or lookup tables.
    package_data={"": [f"**/*.{kind}" for kind in ("html", "json", "xml", "src", "csv")]},
    entry_points={"scrapy": ["settings = example.settings"]},
)
