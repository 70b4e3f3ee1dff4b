"""NumPy's arrays as C sees them. Typed memoryviews would add much to the build and to each module's size."""


cdef inline void *address(array, str dtype, Py_ssize_t least) except NULL:
    if array.dtype != dtype or not array.flags.c_contiguous or array.size < least:
        raise ValueError(f"an array of at least {least} {dtype} is needed")
    return <void *><size_t>array.ctypes.data
