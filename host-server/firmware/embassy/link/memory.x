/* The RP2040 with 2 MiB of flash. The stack lies below everything else. */
MEMORY {
    BOOT2 : ORIGIN = 0x10000000, LENGTH = 0x100
    FLASH : ORIGIN = 0x10000100, LENGTH = 2048K - 0x100
    STACK : ORIGIN = 0x20000000, LENGTH = 64K
    RAM   : ORIGIN = 0x20010000, LENGTH = 200K
}

_stack_end = ORIGIN(STACK);
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
