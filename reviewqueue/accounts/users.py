import secrets

from django.contrib.auth.models import User


def ensure_first_admin() -> tuple[str, str] | None:
    """The name and password of the admin, if this call made one."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    password = secrets.token_urlsafe(12)
    User.objects.create_superuser("admin", password=password)
    return "admin", password
