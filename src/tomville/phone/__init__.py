"""The ville as a Telegram chat: it draws messages and cards, and turns texts and taps into actions."""
