"""What the tests share: a web site on loopback, and real ``scrapy`` processes."""
