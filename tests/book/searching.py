"""Search on a page that has search.html open."""

SEARCH = """query => {
    const input = document.querySelector(".bd-search-container input");
    input.value = query.replaceAll("\\n", " "); // as pasting does
    input.form.requestSubmit();
    return [...document.querySelectorAll(".search-hits a")]
        .map(link => [link.getAttribute("href"), link.textContent]);
}"""


def search(page, query):
    """Give the address and title of each hit that is shown."""
    return page.evaluate(SEARCH, query)


def is_among(address, places):
    """Say whether an address is one of some places, written as in queries.toml."""
    path, _, anchor = address.partition("#")
    return any(
        path.rpartition("/")[2].startswith(name)
        and (anchor.startswith(start) if start else not anchor)
        for name, start in (place.split("#") for place in places)
    )
