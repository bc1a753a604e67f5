// Through the texture unit, from a buffer that the host fills.
#include "programs/ptx/rewrites/rewrite.hpp"

namespace readpath::ptx {
namespace to_texture {
namespace {

std::optional<Edit> edit(const Table&) {
  return std::nullopt;  // the host would have to make, keep and free an object and its buffer
}

}  // namespace
}  // namespace to_texture

const Rewrite kToTexture = {to_texture::edit};

}  // namespace readpath::ptx
