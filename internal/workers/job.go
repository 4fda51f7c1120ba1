package workers

import (
	"fmt"
	"math"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/plangate/plangate/api/v1alpha1"
	"github.com/plangate/plangate/internal/tasks"
)

const (
	// retries is how often an index is tried again. The loss of a node or an eviction does not count.
	retries = 2
	// keptSeconds is how long a Job that failed is left to be looked at.
	keptSeconds = 3600
	// evaluationLabel has the UID of the evaluation that a Job or a pod works for.
	evaluationLabel = "plangate.dev/evaluation"
	container       = "worker"
	user            = 65532
)

// Labels are on every Job, pod and Secret of the workers.
var Labels = labels.Set{"app.kubernetes.io/name": "plangate-worker"}

func labelsOf(e *v1alpha1.PlanEvaluation) labels.Set {
	return labels.Merge(Labels, labels.Set{evaluationLabel: string(e.UID)})
}

// jobName is new each time, so that no pod of an earlier Job has this one's token. With an
// index after it, it must be a DNS label.
func jobName(e *v1alpha1.PlanEvaluation, task tasks.Task) string {
	step := "sum"
	if task.Listing {
		step = "survey"
	}
	return fmt.Sprintf("%.40s-%s-%s", strings.ReplaceAll(e.Name, ".", "-"), step, rand.String(5))
}

// job returns a Job whose pods work a task that they fetch from url.
func (o Options) job(e *v1alpha1.PlanEvaluation, task tasks.Task, url string) *batchv1.Job {
	name := jobName(e, task)
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Namespace: e.Namespace, Labels: labelsOf(e),
			OwnerReferences: []metav1.OwnerReference{{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: "PlanEvaluation", Name: e.Name, UID: e.UID, Controller: new(true),
			}},
		},
		Spec: batchv1.JobSpec{
			CompletionMode:          new(batchv1.IndexedCompletion),
			Completions:             new(int32(task.Count)),
			Parallelism:             new(int32(task.Count)),
			BackoffLimitPerIndex:    new(int32(retries)),
			MaxFailedIndexes:        new(int32(0)),
			ActiveDeadlineSeconds:   new(int64(math.Ceil(o.Timeout.Seconds()))),
			TTLSecondsAfterFinished: new(int32(keptSeconds)),
			PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
				Action:          batchv1.PodFailurePolicyActionIgnore,
				OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
			}, {
				Action:      batchv1.PodFailurePolicyActionFailJob,
				OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{exitOtherVersion}},
			}}},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labelsOf(e)}, Spec: o.pod(e.Spec, name, url)},
		},
	}
}

// pod returns a pod that meets the restricted Pod Security Standard. No text of the spec
// reaches its arguments, in which Kubernetes would expand $(…).
func (o Options) pod(spec v1alpha1.PlanEvaluationSpec, accessName, url string) corev1.PodSpec {
	memory := granted(spec.Workers.Resources.Memory, resource.MustParse("512Mi"), o.MaxMemory)
	resources := corev1.ResourceList{
		corev1.ResourceCPU:    granted(spec.Workers.Resources.CPU, resource.MustParse("1"), o.MaxCPU),
		corev1.ResourceMemory: memory,
	}
	pod := corev1.PodSpec{
		RestartPolicy:                corev1.RestartPolicyNever,
		AutomountServiceAccountToken: new(false),
		EnableServiceLinks:           new(false),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(user)), RunAsGroup: new(int64(user)),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	worker := corev1.Container{
		Name: container, Image: o.Image, Args: []string{Command, "--operator=" + url},
		Env: []corev1.EnvVar{
			{Name: "TMPDIR", Value: "/tmp"},
			{Name: "GOMEMLIMIT", Value: fmt.Sprint(memory.Value() / 10 * 9)},
		},
		Resources: corev1.ResourceRequirements{Requests: resources, Limits: resources},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
		VolumeMounts: []corev1.VolumeMount{{Name: "scratch", MountPath: "/tmp"}},
	}
	pod.Volumes = []corev1.Volume{{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{SizeLimit: &o.Scratch}}}}
	// mount adds a volume, and the flag of the same name that says where it is.
	mount := func(name string, source corev1.VolumeSource) {
		path := "/plangate/" + name
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
		worker.VolumeMounts = append(worker.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: path, ReadOnly: true})
		worker.Args = append(worker.Args, "--"+name+"="+path)
	}
	mount("pass", corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: accessName}})
	if ref := spec.SecretRef(); ref != nil {
		mount("credentials", corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: ref.Name}})
	}
	if ref := spec.Workers.ClaimRef; ref != nil {
		mount("claim", corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: ref.Name, ReadOnly: true}})
	}
	if ref := spec.Workers.ServiceAccountRef; ref != nil {
		pod.ServiceAccountName, pod.AutomountServiceAccountToken = ref.Name, nil // The account says.
		worker.Args = append(worker.Args, "--identity")
	}
	for _, network := range o.AllowedNetworks {
		worker.Args = append(worker.Args, "--allowed-network="+network.String())
	}
	pod.Containers = []corev1.Container{worker}
	return pod
}

func granted(asked *resource.Quantity, usual, most resource.Quantity) resource.Quantity {
	switch {
	case asked != nil:
		return *asked
	case usual.Cmp(most) > 0:
		return most
	default:
		return usual
	}
}

// accessSecret returns the Secret with which a Job's pods know the operator and are known to it. In
// the Job itself, whoever may view the namespace could read the token and forge a result.
func accessSecret(job *batchv1.Job, token string, certificate []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Name: job.Name, Namespace: job.Namespace, Labels: Labels,
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: job.Name, UID: job.UID}},
		},
		Immutable: new(true),
		Data:      map[string][]byte{keyToken: []byte(token), keyCertificate: certificate},
	}
}
