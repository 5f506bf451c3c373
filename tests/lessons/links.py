"""Find the links of a built course that lead nowhere."""

from html.parser import HTMLParser
from urllib.parse import unquote, urldefrag


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids = [], set()
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.ids.add(named.get("id"))
        self.links += [named[name] for name in ("href", "src") if name in named]


def broken_links(folder):
    pages = {path.resolve(): Page(path) for path in folder.rglob("*.html")}
    broken = []
    for path, page in pages.items():
        for link in page.links:
            if not link.startswith(("data:", "https://")):
                file, anchor = urldefrag(unquote(link))
                target = (path.parent / file).resolve() if file else path
                if not target.is_file() or (anchor and anchor not in pages[target].ids):
                    broken.append((path.name, link))
    return broken
