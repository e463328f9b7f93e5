"""The frame around every page: the top bar with its sections, and Jinja set up to fill it."""

from typing import Any

import jinja2
from aiohttp import web

from referee.languages.templates import translating


class Templates:
    """The pages in a package's `templates` folder. Each extends `frame.html`."""

    def __init__(self, package: str = "referee.web", **shared: Any) -> None:
        self._environment = jinja2.Environment(
            loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("referee.web")]),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        translating(self._environment)
        self._environment.globals.update(shared)

    def render(self, request: web.Request, template: str, status: int = 200, **values: Any) -> web.Response:
        """Any thread may call this. The bar offers only the sections that this application serves."""
        served = {resource.canonical for resource in request.app.router.resources()}
        section = "/" + request.path.split("/")[1]
        page = self._environment.get_template(template).render(served=served, section=section, **values)
        return web.Response(
            body=page.encode(errors="replace"), content_type="text/html", charset="utf-8", status=status
        )
