"""Give a user a new password, and print it. Their devices are signed out."""

import argparse
import sys

from reviewqueue.commands._database import database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", help="the user's name; the first admin is called admin")


def run(args: argparse.Namespace) -> None:
    with database():
        from django.contrib.auth.models import User

        from reviewqueue.accounts.users import ensure_first_admin, reset_password

        if args.name == "admin":
            ensure_first_admin()
        if (user := User.objects.filter(username__iexact=args.name).first()) is None:
            names = ", ".join(User.objects.order_by("username").values_list("username", flat=True)[:50])
            sys.exit(f"There is no user {args.name!r}. There are: {names or 'none yet; ask for admin'}.")
        if not user.is_active:
            sys.exit(f"{user.username} may not sign in. An admin can change that on the People page.")
        print(reset_password(user))
