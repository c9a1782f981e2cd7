from django.contrib.auth.views import LogoutView
from django.urls import path

from reviewqueue.accounts.sign_in import SignIn
from reviewqueue.accounts.views import account, people, tokens

urlpatterns = [
    path("sign-in/", SignIn.as_view(), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("account/", account.account, name="account"),
    path("join/<slug:secret>/", account.join, name="join"),
    path("reset/<int:pk>/<slug:secret>/", account.reset_password, name="reset_password"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("people/<int:pk>/reset/", people.reset_link, name="reset_link"),
    path("people/invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="withdraw_invitation"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_token"),
]
