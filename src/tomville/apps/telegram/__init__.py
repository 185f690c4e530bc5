"""The ville's Telegram bot: its pairing, its switches and what it may carry. `phone` draws the chat."""
