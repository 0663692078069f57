/* What the micro:bit v1 has, which the v2 has too. The game is on the stack, which lies below
   everything else, so an overflow corrupts nothing. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 16K - 768
    RAM   : ORIGIN = 0x20000000 + 16K - 768, LENGTH = 768
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
