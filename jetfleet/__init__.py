"""jetfleet keeps TensorRT engines built, checked and in place on a lab of Jetson boards."""
