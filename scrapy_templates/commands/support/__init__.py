"""What the subcommands share: reading pages, spiders and fixtures, and writing results."""
