"""A limit on all uploads. Django has none, and spools a body to disk before anyone's role is checked."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import TemporaryFileUploadHandler

MAX_REQUEST_BYTES = 200 * 1024 * 1024


class LimitedFileHandler(TemporaryFileUploadHandler):
    def handle_raw_input(
        self, input_data: Any, META: Any, content_length: int, boundary: str, encoding: Any = None
    ) -> None:
        if content_length > MAX_REQUEST_BYTES:
            raise RequestDataTooBig(f"An upload is limited to {MAX_REQUEST_BYTES // 1024**2} MB.")
