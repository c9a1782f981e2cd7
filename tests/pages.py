"""Using pages in tests as a browser would."""

from django.test import Client
from lxml import html


def signed_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def text_of(response):
    return " ".join(html.fromstring(response.content.decode()).text_content().split())


def element_text(response, id):
    return html.fromstring(response.content.decode()).get_element_by_id(id).text_content()


def send_form(client, path, button, changes=()):
    """Open the page, fill the form that has this button as it is shown, apply `changes` and send it."""
    page = html.fromstring(client.get(path, follow=True).content.decode())
    [form] = page.xpath("//main//form[.//button[normalize-space() = $label]]", label=button)
    shown = {name: value.removeprefix("\n").replace("\n", "\r\n") for name, value in form.form_values()}
    values = {name: value for name, value in (shown | dict(changes)).items() if value is not None}
    return client.post(form.action or path, values, follow=True)
