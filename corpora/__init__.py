"""Users' data: records, readers, writers, labels and metrics. Nothing here imports TensorFlow."""
