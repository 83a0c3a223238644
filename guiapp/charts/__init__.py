"""What each chart shows, declared once with no toolkit. The window and the reports each draw these descriptions."""
