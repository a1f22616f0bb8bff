"""What the Scrapy components share: a spider's themes, its files, its items and its stats."""
