"""The released path of ``Canonical``, which programs and pickles name."""

from scrapy_templates.canonical.declaration import Canonical

__all__ = ["Canonical"]
