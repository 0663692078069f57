/* What the micro:bit v1 has, which the v2 has too. The stack lies below everything else, so an
   overflow corrupts nothing. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 6K
    RAM   : ORIGIN = 0x20001800, LENGTH = 10K
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
