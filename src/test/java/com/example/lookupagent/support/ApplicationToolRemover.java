package com.example.lookupagent.support;

import com.example.lookupagent.tool.Tool;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;

/** Removes the application's Java tool beans, so that tests of the core do not depend on them. */
final class ApplicationToolRemover implements BeanFactoryPostProcessor {
    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
        Object testCodeSource =
                ApplicationToolRemover.class.getProtectionDomain().getCodeSource();
        for (String name : beanFactory.getBeanNamesForType(Tool.class, true, false)) {
            if (!testCodeSource.equals(
                    beanFactory.getType(name, false).getProtectionDomain().getCodeSource())) {
                ((BeanDefinitionRegistry) beanFactory).removeBeanDefinition(name);
            }
        }
    }
}
