"""What people read of a model's answers: notes, spreadsheets, pages and plots."""
