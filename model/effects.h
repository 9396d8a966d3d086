/* Lists of effects, as settings name them. */
#pragma once

#include "base/settings.h"
#include "model/trace.h"

#define EFFECT_BIT(effect) (UINT32_C(1) << (effect))

typedef LIST(effect_t) effects_t;

/* Those under `key`, in their order. An unknown name is a problem, and is left out. */
effects_t effects_read(const settings_t *settings, const value_t *mapping, const char *key);
/* The EFFECT_BIT of each. */
uint32_t effects_bits(effects_t effects);
