"""Django's settings, from the environment. docs/configuration.md lists the variables."""

from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ

from reviewqueue.local.secret import secret_key

env = environ.Env()
PACKAGE = Path(__file__).parent

SECRET_KEY = secret_key()
DEBUG = False
TIME_ZONE = env.str("REVIEWQUEUE_TIME_ZONE", "UTC")
USE_I18N = False

PUBLIC_URL = env.str("REVIEWQUEUE_PUBLIC_URL", "http://127.0.0.1:8000").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _public.hostname, *env.list("REVIEWQUEUE_HOSTS", default=[])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$", "^api/"]  # also called from inside the network
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# How many proxies stand in front. The web server itself speaks no TLS, so an https address implies one.
PROXIES = env.int("REVIEWQUEUE_PROXIES", 1 if _public.scheme == "https" else 0)

LEASE_SECONDS = env.float("REVIEWQUEUE_LEASE_SECONDS", 30)
SWEEP_SECONDS = env.float("REVIEWQUEUE_SWEEP_SECONDS", 5)
UNDO_SECONDS = env.float("REVIEWQUEUE_UNDO_SECONDS", 10)
MODEL_DEADLINE_SECONDS = env.float("REVIEWQUEUE_MODEL_DEADLINE_SECONDS", 1800)
CALLBACK_TIMEOUT_SECONDS = env.float("REVIEWQUEUE_CALLBACK_TIMEOUT_SECONDS", 15)
CALLBACK_HOSTS = env.list("REVIEWQUEUE_CALLBACK_HOSTS", default=[])
RETENTION_DAYS = env.int("REVIEWQUEUE_RETENTION_DAYS", 0)

# `reviewqueue.local.services` sets both URLs for private servers. The defaults only serve tools that never connect.
REDIS_URL = env.str("REDIS_URL", "redis://unset.invalid")
DATABASES = {"default": env.db_url_config(env.str("DATABASE_URL", "postgresql://unset.invalid/reviewqueue"))}
DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
    "min_size": 1,
    "max_size": 8,
    "max_idle": 60,
    "timeout": 15,
    "reconnect_timeout": 5,  # or the waits between tries grow to minutes during an outage
}
DATABASES["default"]["OPTIONS"]["prepare_threshold"] = 0  # for `reviewqueue.prepared`; the ORM never prepares
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "ninja",
    "reviewqueue.workflows",
    "reviewqueue.accounts",
    "reviewqueue.delivery",
    "reviewqueue.jobs",
    "reviewqueue.review",
    "reviewqueue.insights",
    "reviewqueue.setup",
    "reviewqueue.operations",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "reviewqueue.middleware.page_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "reviewqueue.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"  # finds our own widgets' templates
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True  # served from the installed packages, so there is no collect step

DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "reviewqueue.setup.uploads.LimitedFileHandler",
]

LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
SESSION_COOKIE_AGE = env.int("REVIEWQUEUE_SIGN_IN_DAYS", 90) * 24 * 3600

# By name and address together: a stranger cannot lock someone out, and one person cannot lock out the office.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True  # it would keep the path of each sign-in, and an invitation's path is a secret
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_USERNAME_CALLABLE = "reviewqueue.accounts.sign_in.attempted_name"
AXES_CLIENT_IP_CALLABLE = "reviewqueue.accounts.sign_in.client_address"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # A 4xx warning names the path, and an invitation's path is a secret.
    # Apprise's warnings can quote a channel's URL, which is one too.
    "loggers": {"django.request": {"level": "ERROR"}, "apprise": {"level": "CRITICAL"}},
}
