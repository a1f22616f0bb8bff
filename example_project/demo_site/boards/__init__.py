"""Three job boards to search, each with its own form, codes and markup."""

from demo_site.boards import form, query, sherlock

ROUTES = {**query.ROUTES, **form.ROUTES, **sherlock.ROUTES}
