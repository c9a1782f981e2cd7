from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from reviewqueue.setup.by_hand import LOT_PATTERN
from reviewqueue.setup.views import channels, delivery, export, lessons, submit, versions, workflows


class Lot(StringConverter):
    regex = LOT_PATTERN


class ExportFormat(StringConverter):
    regex = "|".join(export.MEDIA_TYPES)


register_converter(Lot, "lot")
register_converter(ExportFormat, "export_format")

of_a_workflow = [
    path("", workflows.edit, name="workflow"),
    path("delete/", workflows.delete, name="delete_workflow"),
    path("versions/", versions.versions, name="versions"),
    path("versions/<int:number>/", versions.version, name="version"),
    path("versions/<int:number>/edit/", workflows.edit, name="edit_version"),
    path("versions/<int:number>/activate/", versions.make_live, name="activate"),
    path("knowledge/", lessons.lessons, name="lessons"),
    path("knowledge/<int:pk>/", lessons.edit, name="lesson"),
    path("knowledge/<int:pk>/remove/", lessons.remove, name="remove_lesson"),
    path("delivery/", delivery.delivery, name="delivery"),
    path("delivery/test/", delivery.send_test, name="test_endpoint"),
    path("delivery/secret/", delivery.replace_secret, name="replace_secret"),
    path("delivery/resend/", delivery.resend, name="resend_all"),
    path("delivery/<int:pk>/resend/", delivery.resend, name="resend"),
]
urlpatterns = [
    path("workflows/", workflows.workflows, name="workflows"),
    # No slug has a plus sign, so a workflow may be called "new".
    path("workflows/+new/", workflows.choose_kind, name="kinds"),
    path("workflows/+new/<slug:kind>/", workflows.create, name="new_workflow"),
    path("workflows/<slug:slug>/", include(of_a_workflow)),
    path("notifications/", channels.channels, name="channels"),
    path("notifications/<int:pk>/", channels.channels, name="channel"),
    path("notifications/<int:pk>/test/", channels.send_test, name="test_channel"),
    path("notifications/<int:pk>/remove/", channels.remove, name="remove_channel"),
    path("submit/", submit.choose, name="submit_choice"),
    path("submit/<slug:slug>/", submit.submit, name="submit"),
    path("submit/<slug:slug>/table/", submit.add_table, name="add_table"),
    path("submit/<slug:slug>/<lot:lot>/", submit.progress, name="lot"),
    path("submit/<slug:slug>/<lot:lot>/typed/", submit.add_typed, name="add_typed"),
    path("submit/<slug:slug>/<lot:lot>/files/", submit.add_files, name="add_files"),
    path("export/", export.choose, name="export_choice"),
    path("export/<slug:slug>/", export.export, name="export"),
    path("export/<slug:slug>/results.<export_format:format>", export.results, name="export_results"),
    path("export/<slug:slug>/batches/", export.make_batch, name="make_batch"),
    path("export/<slug:slug>/batches/<int:number>.<export_format:format>", export.batch, name="batch"),
]
