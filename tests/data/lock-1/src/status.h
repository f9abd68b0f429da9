#include <base.h>

enum Status { STATUS_OK, STATUS_FINE = STATUS_OK, STATUS_LOST = -BASE * SCALE };
enum Stage { STAGE_VERTEX, STAGE_PIXEL, STAGE_COUNT };
enum Unlocked { UNLOCKED };
