from reviewqueue.delivery.models.callback import Delivery
from reviewqueue.delivery.models.notification import Channel, Notification, Topic

__all__ = ["Channel", "Delivery", "Notification", "Topic"]
