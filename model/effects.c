#include "model/effects.h"

effects_t effects_read(const settings_t *settings, const value_t *mapping, const char *key) {
    effects_t effects = {0};
    VALUE_EACH (item, settings_list(settings, mapping, key)) {
        text_t name = settings_scalar(settings, item);
        int effect = text_index(name, NAMES(effect_names));
        if (effect < 0) {
            settings_problem(settings, item, "unknown effect '%.*s'; did you mean '%s'?",
                             TEXT_ARG(name), nearest_name(name, NAMES(effect_names)));
        } else {
            LIST_PUSH(settings->arena, &effects, (effect_t)effect);
        }
    }
    return effects;
}

uint32_t effects_bits(effects_t effects) {
    uint32_t bits = 0;
    LIST_EACH (const effect_t, effect, effects) {
        bits |= EFFECT_BIT(*effect);
    }
    return bits;
}
