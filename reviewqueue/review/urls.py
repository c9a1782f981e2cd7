from django.urls import path

from reviewqueue.review.views import actions, files, item, queue

urlpatterns = [
    path("", queue.queue, name="queue"),
    path("count/", queue.count, name="queue_count"),
    path("next/", queue.next_item, name="next"),
    path("bulk/", queue.decide_many, name="bulk"),
    path("undo/<uuid:batch>/", actions.undo, name="undo"),
    path("items/<uuid:pk>/", item.item, name="item"),
    path("items/<uuid:pk>/wait/", item.wait, name="item_wait"),
    path("items/<uuid:pk>/reject/", actions.reject, name="item_reject"),
    path("items/<uuid:pk>/rerun/", actions.rerun, name="item_rerun"),
    path("items/<uuid:pk>/split/", actions.split, name="item_split"),
    path("items/<uuid:pk>/skip/", actions.skip, name="item_skip"),
    path("items/<uuid:pk>/claim/", actions.claim, name="item_claim"),
    path("items/<uuid:pk>/posted/", actions.posted, name="item_posted"),
    path("items/<uuid:pk>/assign/", actions.assign, name="item_assign"),
    path("items/<uuid:pk>/comment/", actions.comment, name="item_comment"),
    path("items/<uuid:pk>/file/", files.download, name="item_file"),
    path("items/<uuid:pk>/pages/<int:number>/", files.page_image, name="item_page"),
    path("items/<uuid:pk>/pages/<int:number>/text/", files.page_text, name="item_page_text"),
]
