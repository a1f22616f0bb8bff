site_name: scrapy-templates
site_dir: build/docs
use_directory_urls: false
strict: true
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
theme:
  name: readthedocs
  highlightjs: false
hooks: [docs/site_hooks.py]
exclude_docs: |
  *.py
  __pycache__/
markdown_extensions: [tables, fenced_code]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            merge_init_into_class: true
            heading_level: 3
nav:
  - index.md
  - tutorial.md
  - picker.md
  - recipes.md
  - Extracting: [templates.md, json.md, json-sources.md, tables.md, filters.md, debugging.md, frames.md, learning.md, inferring.md, interactive.md, accuracy.md]
  - Crawling: [spiders.md, clues.md, clue-store.md, javascript.md, monitoring.md, deployment.md]
  - Searching: [search.md, sherlock.md, canonical.md]
  - Reference: [commands.md, reference.md, api.md, performance.md, example-project.md]
  - Contributing: [contributing.md, architecture.md, engine.md]
