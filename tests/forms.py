"""A response as a browser would read it. This needs no Django."""

from lxml import html


def page_of(response):
    assert response.status_code == 200
    return html.fromstring(response.content.decode())


def text_of(response):
    return " ".join(page_of(response).text_content().split())


def form_of(response, id="edit"):
    """As a browser sends it: without a textarea's first line end, and with CRLF."""
    form = page_of(response).get_element_by_id(id)
    long = {area.name for area in form.iter("textarea")}
    return {
        name: value.removeprefix("\n").replace("\n", "\r\n") if name in long else value
        for name, value in form.form_values()
    } | dict.fromkeys(form.xpath(".//input[@type='radio'][@checked][@value='']/@name"), "")  # lxml makes that "on"
