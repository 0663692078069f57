/* The Stellaris LM3S6965. The stack lies below everything else, so an overflow corrupts nothing. */
MEMORY {
    FLASH : ORIGIN = 0x00000000, LENGTH = 256K
    STACK : ORIGIN = 0x20000000, LENGTH = 8K
    RAM   : ORIGIN = 0x20002000, LENGTH = 56K
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
