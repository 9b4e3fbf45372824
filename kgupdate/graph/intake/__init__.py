"""Take documents in: choose the unread ones, and run the main job on them."""
