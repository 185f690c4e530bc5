"""What the terminal and the browser share: following the ville, and what goes where in the room."""
