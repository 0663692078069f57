/* The micro:bit v1's. The stack lies below the statics, so an overflow is a fault. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 6K
    RAM   : ORIGIN = 0x20000000 + 6K, LENGTH = 10K
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
