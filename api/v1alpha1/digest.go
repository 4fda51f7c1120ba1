package v1alpha1

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// A Digest is "sha256:" and 64 hexadecimal digits.
// +kubebuilder:validation:MaxLength=71
type Digest string

// DigestOf returns the digest of some bytes.
func DigestOf(content []byte) Digest {
	return Digest(fmt.Sprintf("sha256:%x", sha256.Sum256(content)))
}

// Digest returns the digest of the spec, or "" for a nil PlantModel.
func (p *PlantModel) Digest() Digest {
	if p == nil {
		return ""
	}
	return specDigest(p.Spec)
}

// Digest returns the digest of the spec, or "" for a nil Plan.
func (p *Plan) Digest() Digest {
	if p == nil {
		return ""
	}
	return specDigest(p.Spec)
}

func specDigest[Spec PlantModelSpec | PlanSpec](spec Spec) Digest {
	content, err := json.Marshal(spec)
	if err != nil {
		// Only a number that is not finite fails, and JSON cannot have carried one.
		return ""
	}
	return DigestOf(content)
}

// WithoutLogs returns the digests of the plant and the plans alone.
func (d Digests) WithoutLogs() Digests {
	d.ConfigMap = ""
	return d
}
