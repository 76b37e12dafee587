"""Loads a SavedModel as TF Serving does, and answers its warm-up requests.

usage: python -P replay.py SAVED_MODEL ANSWERS [LIBRARY]...

Its process imports neither postedit nor Keras, so it proves that the export stands alone.
ANSWERS becomes a TFRecord of PredictResponses. Each LIBRARY is a file of ops that TF Serving has linked in.
"""

import gc
import sys


def replay(path: str, answers: str, *libraries: str) -> None:
    import tensorflow as tf
    from tensorflow_serving.apis import predict_pb2, prediction_log_pb2

    for library in libraries:
        tf.load_op_library(library)
    with tf.compat.v1.Session(graph=tf.Graph()) as session, tf.io.TFRecordWriter(answers) as writer:
        signatures = tf.compat.v1.saved_model.load(session, ["serve"], path).signature_def
        for record in tf.compat.v1.io.tf_record_iterator(f"{path}/assets.extra/tf_serving_warmup_requests"):
            request = prediction_log_pb2.PredictionLog.FromString(record).predict_log.request
            signature = signatures[request.model_spec.signature_name]
            feeds = {signature.inputs[name].name: tf.make_ndarray(t) for name, t in request.inputs.items()}
            outputs = session.run({name: info.name for name, info in signature.outputs.items()}, feeds)
            protos = {name: tf.make_tensor_proto(array) for name, array in outputs.items()}
            writer.write(predict_pb2.PredictResponse(outputs=protos).SerializeToString())


if __name__ == "__main__":
    # None in this table makes an import fail.
    sys.modules["keras"] = None  # type: ignore[assignment]
    # The process is short, and each collection would walk all of TensorFlow.
    gc.disable()
    try:
        replay(*sys.argv[1:])
    except Exception as error:
        print(f"{type(error).__name__}: {error}")
        sys.exit(1)
