"""An ordinary pyopencl script, which uses the library's own reduction and scan kernels."""
import numpy
import pyopencl
import pyopencl.array
import pyopencl.scan

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
values = pyopencl.array.to_device(queue, numpy.arange(10000, dtype=numpy.int32))

print("sum", pyopencl.array.sum(values).get())
pyopencl.scan.InclusiveScanKernel(context, numpy.int32, "a + b", neutral="0")(values)
print("last", values.get()[-1])
