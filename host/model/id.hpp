// An id names one instance, such as sorting/sort/size:4096/algorithm:heap. Instances that differ
// only in their settings get a suffix, such as @threads:2.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Percent-encodes a value for use in an id: / : @ % *, spaces, and unprintable characters.
std::string encode_value(std::string_view text);

/// Returns the case's name followed by /NAME:VALUE for each parameter, except those that
/// `variants` names.
std::string make_id(std::string const& case_name, Params const& params,
                    std::string_view variants = {});

/// Returns the id's settings suffix, from the first @ on. It is empty if the id has none.
std::string_view settings_suffix(std::string_view id);
std::string_view without_settings(std::string_view id);

/// Returns the name of the case that an id begins with.
std::string_view case_of(std::string_view id);

/// Returns whether the glob matches `name` or its plugin, and so selects every instance in it.
bool selects_whole(std::string_view glob, std::string_view name);

/// Returns whether the glob matches an instance. It may match the plugin's name, the case's name,
/// or the id with or without its settings suffix.
bool selects(std::string_view glob, std::string_view case_name, std::string_view id);

}  // namespace benchdock::host
