from django.urls import path

from reviewqueue.insights.views import drift, proof

urlpatterns = [
    path("drift/", drift.drift, name="drift"),
    path("drift/remove-samples/", drift.remove_sample_data, name="remove_samples"),
    path("workflows/<slug:slug>/versions/<int:number>/proof/", proof.proof, name="proof"),
    path("workflows/<slug:slug>/versions/<int:number>/shadow/", proof.shadow_run, name="shadow_run"),
    path("workflows/<slug:slug>/cases.jsonl", proof.cases, name="cases"),
]
