"""Takes the secrets out of a downloaded page, before anything is learned, printed or saved."""

from __future__ import annotations

from scrapy import Request
from scrapy.http import TextResponse

from scrapy_templates.crawling.login.mask import Mask, without_page_tokens
from scrapy_templates.crawling.login.request import PageRequest
from scrapy_templates.crawling.login.secrets import secret_cookies, secret_values


def without_secrets(page: TextResponse, request: PageRequest) -> TextResponse:
    """Return the page without the request's secrets, or the new ones that the site has given in return."""
    secrets = secret_values(request)
    if not (secrets or request.headers):
        return page
    mask = Mask(secrets | _session_cookies(page))
    url, body = mask.message(page.url), page.body
    if (text := without_page_tokens(mask.page(page.text))) != page.text:
        body = text.encode(page.encoding, "xmlcharrefreplace")
    headers = {
        name: [mask.message(value.decode("latin-1")).encode("latin-1") for value in values]
        for name, values in page.headers.items()
        if name != b"Set-Cookie"
    }
    earlier = page.request.meta.get("redirect_urls", []) if page.request else []
    source = Request(url, meta={"redirect_urls": [mask.message(each) for each in earlier]} if earlier else {})
    return page.replace(url=url, body=body, headers=headers, request=source)


def _session_cookies(page: TextResponse) -> set[str]:
    """Return the secret cookies that the site set with this page, or with a redirect before it."""
    cookies = [line.partition(b";")[0] for line in page.headers.getlist("Set-Cookie")]
    if page.request:
        cookies += page.request.headers.getlist("Cookie")
    return secret_cookies(b"; ".join(cookies).decode("latin-1"))
