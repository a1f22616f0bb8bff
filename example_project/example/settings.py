BOT_NAME = "example"
SPIDER_MODULES = ["example.spiders"]

# The only line that scrapy-templates needs.
ADDONS = {"scrapy_templates.Addon": 500}

ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS_PER_DOMAIN = 4
FEED_EXPORT_ENCODING = "utf-8"

# These spiders have no need to listen on a port.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
