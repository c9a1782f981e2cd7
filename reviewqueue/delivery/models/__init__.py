from reviewqueue.delivery.models.callback import Delivery

__all__ = ["Delivery"]
