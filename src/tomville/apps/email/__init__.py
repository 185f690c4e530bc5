"""Email over IMAP and SMTP, and the secretary's reports."""
